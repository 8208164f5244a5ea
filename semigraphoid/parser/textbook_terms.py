"""Textbook terms that are no commands, each with the command that does the job."""

import re
from typing import NamedTuple

# Each key lists the spellings of a term, in which a space also stands for a hyphen or for nothing.
_ADVICE_BY_TERMS = {
    "d sep, d separation, d separated, d separate, d separates, m sep, m separation, m separated, "
    "separated, separation, separates, d connected, d connection, is dsep, is d separated": (
        "Test a separation with `holds A ⊥ B | C in G`. `paths A, B given C in G` shows why."
    ),
    "back door, back door criterion, adjustment, adjustment set, confounder, confounding, "
    "confounded": (
        "`adjust X -> Y in G` lists the sets that block every back-door path, and "
        "`adjust X -> Y by {A, B} in G` tests one set."
    ),
    "front door, front door criterion, instrument, instrumental variable": (
        "No command tests this criterion as a whole. Test each of its conditions with "
        "`adjust X -> M by {} in G`, `paths X, Y given M in G` or `mutilate G out of X`."
    ),
    "latent projection, projection, admg": (
        "`project G onto A, B` gives the latent projection, in which A <-> B is a hidden cause."
    ),
    "chain graph, lwf, amp": (
        "Separation in a chain graph is not supported. `pdag G { A -> B; B -- C }` defines a "
        "partly directed graph, which stands for the DAGs that orient its edges."
    ),
    "clique, maximal clique, max clique": "`describe G` lists the maximal cliques.",
    "v structure, immorality, immoralities, collider": "`describe G` lists the v-structures.",
    "topological order, topological ordering, topological sort, toposort, root, leaves, "
    "parameter, degrees of freedom": (
        "`describe G` gives the roots, the leaves, a topological order and the parameter count."
    ),
    "faithful, faithfulness, unfaithful, perfect map, p map": (
        "`classify G for M` tells whether M is faithful to G, which makes G a perfect map. "
        "`find pmap dag for M` searches for such a graph."
    ),
    "i map, d map, minimal i map, independence map, dependence map, markovian": (
        "`classify G for M` tells whether G is an I-map or a D-map of M. "
        "`find minimal imap dag for M` builds one."
    ),
    "marginal, marginalise, marginalize, marginalisation, marginalization, sum out, joint, "
    "conditional, posterior, cpt, cpd": (
        "`distribution A, B given C in M` gives a marginal or conditional table, and "
        "`probability A = 1 in M` one number."
    ),
    "bayes, bayes rule, bayes theorem, prob, query, infer, inference": (
        "`probability A = 1 given B = 1 in M` computes a conditional probability."
    ),
    "condition, conditioning, observe, select, selection, berkson, explaining away": (
        "`let Q = T given A + B > 1` conditions a distribution on an event. "
        "`holds A ⊥ B | C in G` conditions on a variable."
    ),
    "do, intervene, intervention, do calculus, causal effect, surgery, mutilated graph": (
        "`probability Y = 1 do X = 1 in N` intervenes in a network, and `mutilate G into X` in a "
        "graph."
    ),
    "moralise, moralize, moralisation, moralization, marry": "`moral G` gives the moral graph.",
    "essential graph, pattern, equivalence class, mec, meek": (
        "`cpdag G` gives the graph of the equivalence class, and `members G` lists its DAGs."
    ),
    "i equivalent, i equivalence, markov equivalence, equivalence": (
        "`equivalent G, H` tells whether two graphs have the same independences."
    ),
    "trail, active trail, active path, open path, path": (
        "`paths A, B given C in G` lists the paths, each open or blocked."
    ),
    "bayes ball, reachable": "`ball A given C in G` runs the Bayes ball.",
    "sepset, separating set, cutset": "`separators A, B in G` lists the minimal separating sets.",
    "boundary": "`blanket X in M` gives a minimal Markov blanket.",
    "decomposable, triangulated, triangulation, junction tree, clique tree, fill in, "
    "elimination order": (
        "`chordal U` tests whether a graph is decomposable, and `triangulate U` makes it so."
    ),
    "local markov, pairwise markov, ordered markov, global markov, local independencies": (
        "`markov local in G` lists a Markov property, also pairwise or ordered. "
        "`independences in G` lists the global one."
    ),
    "factor, factorisation, factorization, potential, hammersley clifford, chain rule": (
        "`factorise G` gives the factors of a graph. `graph U = φ(A, B) φ(B, C)` and "
        "`dag G = P(A) P(B | A)` give the graph of a product."
    ),
    "bayesian network, bayes net, belief network, bn, digraph": (
        "`dag G { A -> B }` defines the graph, and `network N { … }` one with numbers."
    ),
    "markov network, markov random field, mrf, undirected graph, ug": (
        "`graph U { A -- B }` defines an undirected graph."
    ),
    "precision, concentration, correlation, partial correlation, normal": (
        "`gaussian N (X, Y) precision { 2 1; 1 2 }` defines a Gaussian by a matrix, and "
        "`covariance N` prints its covariance."
    ),
    "derive, disprove, refute, counterexample, entail, follows": (
        "`prove S` gives a derivation or a counterexample."
    ),
    "semi graphoid, graphoid, symmetry, decomposition, weak union, contraction, intersection, "
    "composition": "`axioms graphoid` selects the rules that `prove S` may use.",
    "plot, visualise, visualize": '`draw G "graph.svg"` saves a picture.',
}
ADVICE_BY_TERM = {
    term: advice for terms, advice in _ADVICE_BY_TERMS.items() for term in terms.split(", ")
}


class TermMatch(NamedTuple):
    """A textbook `term` as it was typed, and the `advice` that names its commands."""

    term: str
    advice: str

    @property
    def command_words(self) -> list[str]:
        """The first word of each command in `advice`."""
        return list(dict.fromkeys(code.split()[0] for code in self.advice.split("`")[1::2]))


def match_leading_term(text: str) -> TermMatch | None:
    """Return the longest term, singular or plural, with which `text` starts, or None."""
    advice_by_key = {term.replace(" ", ""): advice for term, advice in ADVICE_BY_TERM.items()}
    words = re.match(r"[A-Za-z]+(?:(?:'s?)?[-_‑– ][A-Za-z]+){0,3}", text)
    ends = [word.end() for word in re.finditer(r"[A-Za-z]+", words[0])] if words else []
    for end in reversed(ends):
        key = re.sub(r"[^a-z]", "", text[:end].lower())
        advice = advice_by_key.get(key) or advice_by_key.get(key.removesuffix("s"))
        if advice and not re.match(r"[\w']", text[end:]):
            return TermMatch(text[:end], advice)
    return None
