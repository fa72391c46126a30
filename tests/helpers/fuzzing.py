"""Seeded mutations of valid inputs."""

import os
from contextlib import suppress
from random import Random

from grader import GraderError

FUZZ_ROUNDS = int(os.environ.get("GRADER_FUZZ_ROUNDS", "1500"))
MUTATION_FRAGMENTS = [
    *(bytes([byte]) for byte in b"\n\r\t :,-#[]{}&*!|>'\"%@?01.SGDU\x00\xff"),
    *(b"---\n", b"- ", b"-1", b"9" * 30, b"&a ", b"*a", b"<<: ", b"null", b"{maze}", b"{number}", b"{route}"),
    *("\u2028".encode(), "\u00b2".encode(), "\ufeff".encode(), b"\xc2\x85", b"queries:", b"expected:"),
]


def generate_mutations(samples, rounds=FUZZ_ROUNDS):
    random = Random(0)
    for _ in range(rounds):
        data = bytearray(random.choice(samples))
        for _ in range(random.randint(1, 4)):
            offset, source_offset = random.randrange(len(data) + 1), random.randrange(len(data) + 1)
            data[offset : offset + random.choice((0, 0, 1, 1, 9))] = random.choice(
                [b"", data[source_offset : source_offset + 20], *random.sample(MUTATION_FRAGMENTS, 3)]
            )
        yield bytes(data)


def assert_parser_handles_mutations(parse, samples, rounds=FUZZ_ROUNDS):
    """Call `parse` on mutations of `samples`; any exception other than GraderError propagates.

    Some mutations must be accepted and some rejected, which shows that they exercise the parser.
    """
    accepted_count = 0
    for data in generate_mutations(samples, rounds):
        with suppress(GraderError):
            try:
                parse(data)
            except Exception as error:
                error.add_note(repr(data))
                raise
            accepted_count += 1
    assert 0 < accepted_count < rounds
