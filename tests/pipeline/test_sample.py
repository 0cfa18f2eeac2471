from brainexec.pipeline.clean import split_lines
from brainexec.pipeline.sample import Sampler
from tests.cases import digest, reply

FILLER = b"".join(b"copied block %06d to the archive volume %s\n" % (n, b"." * 200) for n in range(4_000))


def test_small_output_is_whole_however_it_arrives():
    sampler = Sampler()
    for piece in (b"one\ntw", b"o\n"):
        sampler.feed(piece)
    sample = sampler.sample(b"three")
    assert sample.whole
    assert split_lines(sample) == [(1, "one"), (2, "two"), (3, "three")]


def test_100_mb_are_sampled_with_the_error_and_the_rare_line_at_their_numbers():
    sampler = Sampler()
    for turn in range(100):
        sampler.feed(FILLER + {50: b"ERROR: tape ran out\n", 70: b"changing to the second drive\n"}.get(turn, b""))
    sample = sampler.sample()
    lines = dict(split_lines(sample))
    assert lines[51 * 4_000 + 1] == "ERROR: tape ran out"
    assert lines[71 * 4_000 + 2] == "changing to the second drive"
    assert sample.last_line == 400_002
    assert sum(map(len, lines.values())) < 2 << 20


def test_reply_to_huge_output_has_the_error_and_says_that_it_saw_a_sample():
    text = reply("./backup", FILLER * 3 + b"ERROR: tape ran out\n" + FILLER * 3)
    assert "ERROR: tape ran out" in text
    assert "huge output" in text


def test_error_in_the_middle_of_one_huge_line_is_kept_and_its_length_is_not_misstated():
    text = reply("./dump", "ab " * 10**6 + "ERROR: needle " + "cd " * 10**6, 1)
    assert "ERROR: needle" in text
    assert "[line 1 in r1: a huge line]" in text


def test_flood_of_short_lines_is_sampled_by_their_number():
    digested = digest("./flood", "y\n" * 100_000 + "error: stop\n" + "y\n" * 100_000, 1)
    assert len(digested.cleaned.lines) < 5_000
    assert len(digested.sample.tail) == len(digested.sample.head) == 50_000
    assert "error: stop" in digested.answer().text


def test_rare_line_with_no_error_word_is_found_among_lines_with_random_ids():
    lines = [f"served request {number * 2654435761 % 16**8:08x}\n" for number in range(80_000)]
    lines[40_000] = "switching to the standby\n"
    assert "switching to the standby" in reply("./service", "".join(lines))
