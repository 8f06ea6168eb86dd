"""From syntax trees to a model, with every name looked up."""
