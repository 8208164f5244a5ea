from semigraphoid.notation.parsing import read_assumptions


def parse_facts(text):
    return tuple(read_assumptions([text], (), {}))
