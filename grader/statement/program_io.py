"""The statement's description of the input and the output of a program."""

from collections.abc import Iterator

from grader.protocols.fields import FIELD_PATTERN, IGNORED_TOKEN
from grader.protocols.model import IOProtocol
from grader.statement.document import (
    Block,
    CodeBlock,
    make_paragraph,
)
from grader.statement.fields import (
    build_field_list,
)


def build_input_blocks(protocol: IOProtocol) -> Iterator[Block]:
    batch = protocol.batch
    if protocol.arguments:
        command_line = " ".join(protocol.arguments)
        yield make_paragraph(t"Your program is run with the arguments {command_line}.")
    if protocol.stdin is not None:
        yield make_paragraph(t"Standard input contains only this:")
        yield CodeBlock(protocol.stdin)
        source = t"The input is the file {protocol.input_file} in the working directory."
    elif protocol.input_file:
        source = t"The input is the file {protocol.input_file} in the working directory, and also on standard input."
    else:
        source = t"The input is on standard input."
    format_sentence = (
        t"It contains up to {batch.size} mazes, each in this form:" if batch.size > 1 else t"It has this form:"
    )
    yield make_paragraph(source, format_sentence)
    yield CodeBlock(protocol.input)
    for verb, text in (("begins", batch.header), ("ends", batch.footer)):
        if text:
            yield make_paragraph(t"The whole input {verb:words} with:")
            yield CodeBlock(text)
    yield build_field_list(protocol, protocol.input + batch.header + batch.footer)
    if not protocol.final_newline:
        yield make_paragraph(t"The last line does not end with a line break.")


def build_output_blocks(protocol: IOProtocol) -> Iterator[Block]:
    batch_suffix = " for each maze" if protocol.batch.size > 1 else ""
    target = t"the file {protocol.output_file}" if protocol.output_file else t"standard output"
    yield make_paragraph(t"Write this to {target}{batch_suffix:words}:")
    yield CodeBlock(protocol.output)
    if FIELD_PATTERN.search(protocol.output):
        yield build_field_list(protocol, protocol.output)
    if protocol.unreachable is not None and protocol.has_goal_answer:
        if protocol.unreachable.strip():
            yield make_paragraph(t"If there is no path, write this instead:")
            yield CodeBlock(protocol.unreachable)
            if protocol.has_unreachable_maze:
                yield make_paragraph(t"There, {'{maze}'} is the maze with no path marked.")
            if IGNORED_TOKEN in protocol.unreachable and IGNORED_TOKEN not in protocol.output:
                yield build_field_list(protocol, IGNORED_TOKEN)
        else:
            yield make_paragraph(t"If there is no path, write nothing.")
    notes = [
        t"Outside a maze, line" if protocol.has_output_field("painted") else t"Line",
        t"breaks and spaces are equivalent.",
    ]
    if protocol.ignores_case:
        notes.append(t"Write the fixed text with the spelling and punctuation shown, in upper or lower case.")
    elif FIELD_PATTERN.sub("", protocol.output + (protocol.unreachable or "")).strip():
        notes.append(t"Write the fixed text exactly as shown, with the same spelling, punctuation and case.")
    if protocol.ignores_extra_text:
        notes.append(t"Prompts and other text may surround the answer; the last text of this form counts.")
    else:
        notes.append(t"Write nothing else there, not even a prompt.")
    yield make_paragraph(*notes)
