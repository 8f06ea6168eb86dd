"""The public functions. They look up what a user types, and pass plain values to the analyses."""
