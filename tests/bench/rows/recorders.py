"""The other two profilers that the driver runs."""

from bench import INPUT_SIZE, Row, at_most, generated, times_less

ROWS = [
    Row(
        "collapse-samply",
        "collapse 50 MB of samply's JSON",
        generated("samply", 50),
        'collapse-samply "$INPUT"',
        targets=[at_most(3, "cpu", "md5sum"), at_most(2, "memory", INPUT_SIZE)],
    ),
    Row(
        "collapse-sample",
        "collapse 50 MB of a macOS sample report",
        generated("sample", 50),
        'collapse-sample "$INPUT"',
        {"inferno": 'inferno-collapse-sample "$INPUT"'},
        [times_less(2, "cpu", "inferno")],
    ),
]
