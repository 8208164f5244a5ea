"""Questions between assumptions reuse earlier work, which must never be stale."""

from semigraphoid import Session


def test_relation_follows_assume_undo_and_retract():
    session = Session()
    script = """
        assume A ⊥ B; count; assume C ⊥ D; count; undo; assume E ⊥ F, G; count
        retract A ⊥ B; count
    """
    assert [result.answer for result in session.run(script)] == [1, 2, 5, 4]
