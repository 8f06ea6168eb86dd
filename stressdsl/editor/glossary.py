"""What the language's own words mean, in a line each, for completion, hover and the REPL's help."""

STATEMENTS = {
    "use": "Brings the names of a library file, or of your own file in quotes.",
    "param": "Names a value.",
    "sweep": "Repeats the study for each value of a parameter or setting.",
    "syllable": "Declares a letter for spelling words, by its features.",
    "class": "Names a class of syllables.",
    "constraint": "Defines a constraint, or a family of them.",
    "constraints": "Names a set of constraints, or declares those of listed tableaux.",
    "pattern": "Defines a stress pattern by steps, which run in order on an unstressed word.",
    "group": "Names several patterns.",
    "grammar": "Names weights or a ranking.",
    "always": "Fixes a ranking, which the typology and every learner keep to.",
    "counts": "Names how many languages have each pattern.",
    "language": "Records a real language, with its pattern, its family and its source.",
    "source": "Records a work that the file cites.",
    "table": "Says how to read your own table, of words or of tableaux.",
    "tableau": "Lists the candidates of one input, for problems other than stress.",
    "tableaux": "Reads listed candidates from another tool's file.",
    "mishear": "Alters what the learner hears, where the teacher's form matches.",
    "compare": "Asks for the difference in error between patterns.",
    "con": "Chooses the constraints of the grammar.",
    "patterns": "Chooses the patterns to study.",
    "teachers": "Lists who teaches: patterns, grammars, `random` or `none`.",
    "words": "Says what words there are, and how often each is heard.",
    "gen": "Says what candidates a word has.",
    "learner": "Says how a learner starts and learns.",
    "study": "Says how many learners to run, and what to predict.",
    "claim": "States what a paper reports, for `stressdsl reproduce` to check.",
    "figure": "Says what `stressdsl reproduce` draws.",
    "reading": "Names other settings under which to try the claims.",
}

CONSTRAINT_WORDS = {
    "align": "`align X left`: for each X, a violation for each syllable between it and that edge.",
    "require": "`require [sequence]`: one violation if nothing in the word matches.",
    "window": "`window X within K from right`: a violation for each X outside the K syllables at that edge.",
    "unless": "`*[...] unless [a _]`: no violation in this context, where `_` is the stretch. "
    "`STEP unless [heavy #]` applies only to the words that do not match.",
}

STEP_WORDS = {
    "primary": "The main stress, written 1. As a step: `primary 2 from right`, `primary leftmost`.",
    "secondary": "A secondary stress, written 2. As a step: `secondary 1 from left`, `secondary heavy`, "
    "`secondary light in [primary any _]`.",
    "feet": "`feet trochee from left`: as many feet as fit over the unfooted syllables.",
    "foot": "`foot trochee at right`: one foot, if it fits. In `align foot left`, each foot.",
    "degenerate": "Also stresses a last leftover syllable.",
    "skipping": "`feet ... skipping 1`: leaves that many syllables after each foot. With "
    "`skipping 0..1` the word varies, and with `skipping 1 if light` only light ones are left.",
    "extrametrical": "`extrametrical 1 from right`: hides syllables, or feet, from the steps that follow.",
    "remove": "`remove secondaries [from light] [in [_ stressed]]`: removes them with their feet.",
    "lengthen": "`lengthen stressed in [( any _ )]`: makes those syllables heavy.",
    "shorten": "`shorten stressed in [_ light #]`: makes those syllables light.",
    "forms": '`forms { LL: "10" }`: forms listed outright, or read from a table.',
    "winners": "`winners of A >> B`: what a ranking, weights or a named grammar picks.",
    "like": "`like P`: starts from another pattern.",
    "when": "`STEP when 2..3 syllables` applies to those lengths only, and `STEP when [heavy #]` to the "
    "words that match. `CONSTRAINT when pos = N` counts only in words with that tag.",
    "optionally": "`optionally STEP`: the word has two variants, one with the step and one without it.",
    "repeatedly": "`repeatedly STEP`: applies the step again and again, until it changes nothing.",
    "unattested": "`unattested when [# light #]`: the language lacks these words, so they get no form.",
}

KEYWORDS = {
    **CONSTRAINT_WORDS,
    **STEP_WORDS,
    "and": "`A and B within foot`: a violation for each foot, or syllable, in which both are violated.",
    "ngrams": "`ngrams 1..3`: a constraint against each sequence of stressed, unstressed and `#`.",
    "else": "The fallback: for a word with no such place, or for the constraints not named.",
    "within": "`within 3 from right`: looks only at that many syllables, or feet, at the edge.",
    "except": "Leaves some out of a selection.",
    "subsets": "`sweep con in subsets of {A, B}`: a run for each subset.",
}

CLASSES = {
    "stressed": "A syllable with primary or secondary stress.",
    "unstressed": "A syllable with no stress, written 0.",
    "primary": "The syllable with main stress, written 1.",
    "secondary": "A syllable with secondary stress, written 2.",
    "heavy": "A heavy syllable, written H.",
    "light": "A syllable that is not heavy, written L.",
    "lengthened": "A light syllable that surfaces heavy, written with a + after its digit.",
    "shortened": "A heavy syllable that surfaces light, written with a - after its digit.",
    "footed": "A syllable inside a foot.",
    "unfooted": "A syllable outside every foot.",
    "adjunct": "A syllable in the outer layer of a recursive foot.",
    "any": "Any syllable.",
}

VALUES = {
    "left": "The start of the word.",
    "right": "The end of the word.",
    "leftmost": "The first stress, or the first syllable of a class.",
    "rightmost": "The last stress, or the last syllable of a class.",
    "anywhere": "`primary anywhere`: on any one syllable, so that the word has a variant for each.",
    "trochee": "A foot stressed on its first syllable: (10).",
    "iamb": "A foot stressed on its last syllable: (01).",
    "moraic": "Weight-sensitive feet: (LL) and (H), and for iambs also (LH).",
    "minimal": "`minimal foot`: one that contains no other.",
    "maximal": "`maximal foot`: one that is inside no other.",
    "nonminimal": "`nonminimal foot`: one that contains another.",
    "unary": "`unary foot`: one of a single syllable.",
    "flip": "`flip(P)`: P with main stress as many stresses from the other end.",
    "mirror": "`mirror(P)`: P from right to left.",
    "complete": "`complete(P)`: P without its `unattested` steps, so that it stresses every word.",
}
