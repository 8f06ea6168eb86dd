"""The REPL's commands: what each is called, what it takes, and its help. The tests run every example."""

from __future__ import annotations

from typing import NamedTuple


class ReplCommand(NamedTuple):
    module: str  # in `commands`; it has a function named like the command
    usage: str
    summary: str
    examples: tuple[str, ...]
    details: str = ""
    takes: tuple[str, ...] = ()  # what completion offers: kinds of definition, "word" and "file"
    options: tuple[str, ...] = ()


# What the examples assume, and what `help` suggests for a start.
FIRST_STEPS = (
    "constraint Trochee = *[stressed )]",
    "constraint Parse = *[unfooted]",
    "constraint AlignFt(edge in {left, right}) = align foot edge",
    "pattern Pintupi { feet trochee from left; primary leftmost }",
    "pattern Warao { feet trochee from right; primary rightmost }",
    "tableau LLL",
)


def _as_in_shell(summary: str, examples: tuple[str, ...], options: str, remark: str = "") -> ReplCommand:
    name = examples[0].split()[0]
    details = f"{remark} It takes the options of `stressdsl {name}`: see `{name} --help`.".strip()
    return ReplCommand("shell", "[OPTIONS]", summary, examples, details, options=tuple(options.split()))


COMMANDS = {
    "tableau": ReplCommand(
        "explore",
        "WORD [FORM] [top N | all] [under GRAMMAR]",
        "A word's best candidates.",
        (
            "tableau LLL",
            "tableau LLLL 1020",
            "tableau LL all",
            "tableau LL --format latex",
            "tableau LLL top 3 under Trochee >> Parse",
        ),
        "A word has a letter per syllable, L light and H heavy. A transcription such as /ta.man.pa/, or "
        "the spelling of a word in your lexicon, will also do, and so will the word without `tableau`. "
        "Rows are sorted by their MaxEnt probability under the current weights. With a FORM, only its "
        "parses are shown. For a paper, it takes the options of `stressdsl tableau`, such as --format "
        "latex.",
        ("word",),
        ("top", "all", "under"),
    ),
    "marks": ReplCommand(
        "explore",
        "[CONSTRAINTS] PARSE [WORD]",
        "Where each violation falls.",
        ("marks 0(10)(20)", "marks Parse (10)00", "marks *[heavy&unstressed] (10)0 LHL", "Trochee (01)(2)"),
        "A parse has a digit per syllable, 1 primary, 2 secondary and 0 unstressed, with feet in brackets. "
        "The word is all light unless you give it. A constraint's name alone will do for the command.",
        ("constraint", "word"),
    ),
    "forms": ReplCommand(
        "explore",
        "[PATTERNS] [WORDS]",
        "The form that a pattern gives each word.",
        ("forms", "forms Pintupi", "forms Pintupi flip(Pintupi) LLLLL LLLLLLLLLL", "Warao"),
        "The patterns need not be in `patterns`, nor the words be among `words`. A pattern's "
        "name alone will do.",
        ("pattern", "word"),
    ),
    "derive": ReplCommand(
        "explore",
        "PATTERN WORD",
        "A derivation, step by step.",
        ("derive Pintupi LLLLL", "Warao LLLLL"),
        "Extrametrical syllables are in angle brackets.",
        ("pattern", "word"),
    ),
    "diff": ReplCommand(
        "explore",
        "PATTERN PATTERN [all]",
        "Where two patterns differ, and in what share of data.",
        ("diff Pintupi Warao", "diff Pintupi flip(Pintupi)"),
        "A pattern that differs from another only in rare words is easily mistaken for it.",
        ("pattern",),
        ("all",),
    ),
    "why": ReplCommand(
        "explore",
        "[WORD] FORM [under GRAMMAR]",
        "Why a form loses, or why a pattern is hard to learn.",
        (
            "why 010",
            "why LLLL (10)(20)",
            "why Pintupi",
            "why Warao is hard",
            "why LLL 001 under Trochee >> Parse",
        ),
        "The form's best parse is set against the winner: W marks a constraint that prefers the winner, and "
        "L one that prefers the loser. Given a pattern, it explains the commonest word that goes wrong. "
        "`why PATTERN is hard` teaches it to many learners, and says where they go wrong.",
        ("word", "pattern"),
        ("under",),
    ),
    "weight": ReplCommand(
        "weights",
        "CONSTRAINT = NUMBER, ...",
        "Set a weight, and see which winners change.",
        ("weight Parse = 50", "weight AlignFt = 0, AlignFt(left) = 1"),
        "Weights begin at the learner's mean `start`. They are kept as `grammar Current`, and saved.",
        ("constraint",),
    ),
    "weights": ReplCommand(
        "weights",
        "[GRAMMAR | fit PATTERN | reset]",
        "Show the weights, or replace them all.",
        (
            "weights",
            "weights { Trochee: 5, else: 1 }",
            "weights Trochee >> Parse",
            "Parse >> Trochee",
            "weights fit Warao",
            "weights reset",
        ),
        "A GRAMMAR is weights, a ranking, or a `grammar`'s name. A ranking alone will do for the command. "
        "`fit` finds the likeliest weights.",
        ("grammar", "constraint", "pattern"),
        ("fit", "reset"),
    ),
    "winners": ReplCommand(
        "weights",
        "[under GRAMMAR]",
        "What the weights pick for each word.",
        ("winners", "winners under Trochee >> Parse >> AlignFt(left)"),
        "A winner is the overt form of the most harmonic candidate.",
        options=("under",),
    ),
    "learn": ReplCommand(
        "weights",
        "[PATTERN] [N]",
        "Learn from N examples, showing each parse and update.",
        ("learn Pintupi", "learn", "learn 5", "learn Warao 200"),
        "The learner starts from the current weights and changes them; `undo` takes that back. Without a "
        "pattern, it goes on with the same one. Past 30 examples, only the last errors are shown. "
        "`study { seed = 1 }` makes the draws repeatable.",
        ("pattern",),
    ),
    "simulate": _as_in_shell(
        "Teach each pattern to many learners.",
        ("simulate --trials 20 --data 50 --seed 1",),
        "--trials --data --seed --full --out",
        "These learners begin at `start`, not at the current weights. The next `simulate` has the same "
        "seed, and shows what changed.",
    ),
    "score": ReplCommand(
        "shell",
        "[OPTIONS]",
        "How well learners predict a family that they have not seen.",
        (
            'language Pintupi { pattern = Pintupi; family = "Pama-Nyungan" }',
            "language Warao { pattern = Warao }",
            "study { observed = languages(Pintupi, Warao) }",
            "score --trials 20 --data 50 --seed 1",
        ),
        "It needs `observed` counts that come from `language` records. It takes the options of "
        "`stressdsl score`: see `score --help`.",
        options=("--by", "--trials", "--data", "--seed", "--full", "--plot"),
    ),
    "check": _as_in_shell("Which patterns some weights can represent.", ("check",), "--time-limit"),
    "typology": _as_in_shell(
        "Every language that some ranking, or some weights, give.",
        ("typology", "typology --framework hg"),
        "--framework --no-ties --no-list --family --beside --obeying --violating --full --out --plot",
        "If the study has `observed` counts, it says how many of those languages are covered.",
    ),
    "search": _as_in_shell(
        "The subsets of the constraints that cover most of the observed languages.",
        ('search --size 2 --set "observed={ Pintupi: 14, Warao: 5 }"',),
        "--framework --size --time-limit --full",
        "The study needs `observed` counts.",
    ),
    "fit": _as_in_shell(
        "The MaxEnt weights that make each pattern most likely.",
        ("fit --pattern Pintupi",),
        "--pattern --sigma --mu --tests --predict --full --out",
        "`weights fit PATTERN` makes them the current weights.",
    ),
    "rank": _as_in_shell(
        "A ranking that gives each pattern, and what any such ranking needs.",
        ("rank --pattern Pintupi",),
        "--pattern --full --out",
    ),
    "identify": _as_in_shell(
        "The library's patterns that are nearest to yours.",
        ("identify --pattern Pintupi",),
        "--pattern --top",
    ),
    "languages": ReplCommand(
        "shell",
        "[NAME] [--family FAMILY]",
        "Find a real language in the library, with its pattern.",
        ("languages Pintupi", "languages Cairene Arabic", "languages --family Dravidian"),
        "NAME is all or part of a language's name, its Ethnologue code, or the name of a pattern.",
        options=("--family",),
    ),
    "show": ReplCommand(
        "session",
        "[NAME | KEYWORD]",
        "The definitions, or some of them.",
        ("show", "show Pintupi", "show constraint", "learner", "words"),
        "`words`, `gen`, `con`, `patterns`, `learner` or `study` alone shows what is in force.",
        ("constraint", "pattern", "grammar", "class", "param", "counts", "table", "statement"),
    ),
    "drop": ReplCommand(
        "session",
        "NAME | KEYWORD",
        "Remove a definition, or all statements of a kind.",
        ("drop Warao", "drop constraint"),
        "A library's name removes its `use`, and a swept name ends the sweep.",
        ("constraint", "pattern", "grammar", "class", "param", "counts", "table", "library", "statement"),
    ),
    "undo": ReplCommand(
        "session", "", "Take back the last change.", ("undo",), "It also takes back a `load`."
    ),
    "save": ReplCommand(
        "session",
        "[FILE] [--overwrite]",
        "Write the definitions and weights as a file.",
        ("save mine.stress", "save"),
        "Alone, it saves to the file last loaded or saved, keeping its comments. Any other file that exists, "
        "or one that has changed since, is only replaced if you add --overwrite.",
        ("file",),
        ("--overwrite",),
    ),
    "load": ReplCommand(
        "session",
        "FILE",
        "Start afresh from a file.",
        ("save first.stress", "load first.stress"),
        "FILE is a .stress file, a bundled one's name, or another tool's tableaux. To add a file's names "
        "to your own, write `use`.",
        ("file", "bundled"),
    ),
    "reload": ReplCommand(
        "session",
        "",
        "Read the file again.",
        ("save edited.stress", "reload"),
        "For after you have changed it in an editor. `undo` brings back what you had.",
    ),
    "accents": ReplCommand("session", "", "Write stress as σ́σ̀σ.", ("accents", "tableau LLL top 2")),
    "digits": ReplCommand("session", "", "Write stress as 120.", ("digits",)),
    "help": ReplCommand(
        "help",
        "[TOPIC]",
        "Explain a command, a keyword, a setting or a name.",
        ("help why", "help language", "help pattern", "help rate"),
        takes=("topic",),
    ),
    "quit": ReplCommand("session", "", "Leave. Ctrl-D does too.", ("quit",)),
}
SYNONYMS = {"exit": "quit", "?": "help", "set": "weight"}
