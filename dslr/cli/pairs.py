"""Join lists of same-writer and different-writer pairs to their features, as one CSV file.

Example:
    dslr sample handwriting
    dslr pairs handwriting_features.csv handwriting_same.csv handwriting_different.csv --combine subtract -o pairs.csv
"""

from argparse import ArgumentParser, Namespace

from dslr.cli.console import CommandResult, format_written_paths
from dslr.cli.options import InputPath, OutputPath, add_reading, read_table
from dslr.data.pairs import COMBINATIONS, build_pairs
from dslr.errors import format_count


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("features", type=InputPath, metavar="FEATURES", help="one row of features for each sample")
    add("same", type=InputPath, metavar="SAME", help="pairs of ids that share a writer")
    add("different", type=InputPath, metavar="DIFFERENT", help="pairs of ids that do not")
    add(
        "--combine",
        required=True,
        choices=COMBINATIONS,
        help="absolute differences, or side by side",
    )
    add(
        "--per-class",
        type=int,
        metavar="N",
        help="pairs of each kind (default: as the shorter list)",
    )
    add(
        "-o", "--output", type=OutputPath, required=True, metavar="FILE", help="where to write them"
    )
    add(
        "--test-output",
        type=OutputPath,
        metavar="FILE",
        help="hold out a fifth of the writers, in this file",
    )
    add("--seed", type=int, default=0, metavar="N", help="for sampling the pairs")
    add_reading(parser)


def run(args: Namespace) -> CommandResult:
    features = read_table(args.features, args)
    same, different = (
        read_table(path, args, filtered=False) for path in (args.same, args.different)
    )
    pair_files = build_pairs(
        features, same, different, args.combine, args.per_class, bool(args.test_output), args.seed
    )
    files = dict(zip((args.output, args.test_output), pair_files))
    lines = [
        f"{format_written_paths(path)}: {format_count(file.per_class, 'pair')} of each kind, "
        f"with {format_count(file.features, 'feature')}, joined on {file.joined_on}"
        + (f", in {format_count(file.groups, 'group')} of writers" if file.groups else "")
        for path, file in files.items()
    ]
    json_fields = {
        "files": {
            path: {"per_class": file.per_class, "features": file.features, "groups": file.groups}
            for path, file in files.items()
        }
    }
    return CommandResult(
        ["\n".join(lines)], json_fields, {path: file.csv for path, file in files.items()}
    )
