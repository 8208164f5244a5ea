"""Hints for common syntax errors. The first matching rule applies."""

import re

from semigraphoid.parser.tokens import VERDICT_PATTERN

_WORD = r"[\w.']+"
_SET = r"\s*(\{[^{}]*\}|[^,(){}|]+)\s*"
_MOMENT = r"(?<!\w)((?i:cov|corr?|var)|E|𝔼|ρ|rho)"
_NAME = r"([^\s,|({]+(?:\([^()]*\))?)"
_OPERATOR = r"(?: *[-+−*/·×^⊕]| +(?:xor|mod) | *\\(?:oplus|cdot|times))"
_GRAPH = "A graph is written `dag G {{ A -> B }}`."
_NON_IMPLICATION = "To show that something does not follow, `prove` it and read the verdict."

# Each rule is a terminal that must be expected (or ""), a pattern and a hint template. The pattern
# is searched in the command's line, in which ‸ marks the error position.
_HINT_RULES = [
    (
        "",
        r"(?:->|--|<-|→|←)[^;]*\w *~+ *‸\w",
        "~ has two readings, a LaTeX space and a link. Write a semicolon, or a link such as <->.",
    ),
    (
        "ARROW",
        r"\w ‸o-[->o]|‸o?-o \w|(?:<-|--)o ‸\w|‸(?:\*|∘|◦)(?:-|→)",
        "A circle mark cannot be typed in a block.",
    ),
    (
        "_CUP",
        r"[\w}'] +‸[Uu] +[\w{]|[\w}'] +[Uu] +‸\{",
        "The letter U is a name. For a union, write ∪, \\cup or a comma.",
    ),
    (
        "STATE",
        r"‸(?:\\(?:bar|overline|neg|lnot)(?![a-zA-Z])|¬)[ {]*(\w+)",
        "Write a negated value as ¬{0}, without a space, or give it another name.",
    ),
    (
        "",
        r"(?i)^distribution\b.*‸do\b",
        "An intervention needs `probability`, as in `probability Y = 1 do X = 1`.",
    ),
    ("", r'‸["“][^"”]*$', "This quotation mark is not closed on its line."),
    ("", r"‸(['‘`])[^']*['’`]", "Use double quotes."),
    ("", r"(?i)^(?:dag|graph)\b[^=]*=.*\) *‸(?:=|∝|\\propto)", "Write only the right side here."),
    (
        "",
        rf"(?i)^answer\b[^:]*: *(?:not +)?{VERDICT_PATTERN}(?=.*\b(?:{VERDICT_PATTERN}|not\b|or\b))"
        r"[^‸]*‸ *(?:[(.:–—-]|or\b)",
        "An answer has one verdict. Start a remark with `because`.",
    ),
    ("", rf"(?i)\bexpect +(?:not +)?{VERDICT_PATTERN} *‸\(", "A comment starts with #."),
    (
        "",
        r"(?i)(?:^|\b(?:assume|prove|holds|if|then|and) +|[{:] *)"
        r"(?:for ‸(?:all|any|every|each) |‸(?:∀|\\forall))",
        "`for all x, y:` needs its colon, and must open the whole claim. It can also close a "
        "premise or the claim, as in "
        "P(X = x, Y = y) = P(X = x) P(Y = y) for all x, y.",
    ),
    ("", r"(?i)(?:for all|∀|\\forall).*‸(?:∈|\\in\b)", "List only the names: `for all x, y`."),
    (
        "P_OPEN",
        r"(?i)\) *‸(?:,|with|where|whenever|such that) .*\) *> *0",
        "An equation is about the values for which it is defined, so omit this condition.",
    ),
    (
        "",
        r"\b(?:[Pp]|Pr)\((?:[^()|]*‸(?:¬|\\neg|= *\d|≠|or )[^()]*\) *= *(?:[Pp]|Pr)\("
        r"|.*= *(?:[Pp]|Pr)\([^()]*\) *‸[-+−])",
        "This equation is about events, but a statement is about all values of its variables. "
        "`independent E of F in M` tests two events, and `probability E in M` computes one side.",
    ),
    (
        "",
        rf"{_MOMENT}\}}?(?:\([^()]*\) *(?:‸[=≠<>!\\]|= *E\([^()]*\) *‸)|‸ ?(?:\[|\([^()]*\) *=))",
        "{0}(…) is a moment, but a claim is about independence alone. `covariance N` prints the "
        "covariances of a Gaussian, for which a zero covariance means X ⊥ Y.",
    ),
    (
        "SIGN",
        r"\bH(?:\([^()]*\) *‸|‸\([^()]*\) *)[=<>≤≥]",
        "A claim cannot hold an entropy. Write I(X; Y | Z) = 0, or `Y determines X` for "
        "H(X | Y) = 0.",
    ),
    (
        "",
        r"‸(?:[⊨⊧⊢]|\\(?:models|vDash|vdash))|\{[^{}]*⊥[^{}]*‸;.*[⊨⊧⊢]",
        "An entailment is written `prove if S and S then S`. For a model, use `holds S in M`.",
    ),
    ("SIGN", r"‸(?:⊤|\\top)", "A dependence is written X ⊤⊤ Y, or `not X ⊥ Y`."),
    (
        "SIGN",
        r"(?i)‸(?:(?:is|are) +)?(?:not +)?(?:[dm]-)?separate[sd]?\b",
        "Write `A and B are d-separated by C`, or A ⊥ B | C.",
    ),
    (
        "AND",
        r"/ *[\w\\]+\([^()]*\) *‸[*·]? *[\w\\]+\(",
        "Put the divisors last and in brackets, as in P(A, B) P(B, C) P(C, D) / (P(B) P(C)).",
    ),
    ("", r"(?i)\border +[^<>]*‸[<>≺]", "An order is a list, first to last: `order A, B, C`."),
    ("", r"‸(?:∏|Π|\\prod)", "Write out each factor, as in φ(A, B) φ(B, C)."),
    (
        "POTENTIAL_OPEN",
        r"(?:=|∝|\\propto)[^=]*‸[\w\\]+ *[({]",
        "A potential is one letter or a Greek name with its variables, as in g(A, B) or phi_1(B).",
    ),
    ("", r"^P\([^()=]*‸[<>≤≥+](?!.*\) *=).*\)", "To ask for a number, start with `probability`."),
    (
        "",
        r"^[Pp]\([^()=]*\) *‸(?:in |\?|$)",
        "To ask for a table, start with `distribution`. For the probability of an event, start "
        "with `probability`.",
    ),
    (
        "_CUP",
        r"(?:[Pp]|Pr)\([^()]*‸(?:[<>≤≥∈]|\\(?:[lg]eq?|in)\b)[^()]*\) *=",
        "An equation states an independence by values, as in P(X = x, Y = y) = P(X = x) P(Y = y) "
        "for all x, y. `independent E of F in M` tests two events.",
    ),
    (
        "VALUE",
        r"([^\s,|(]+) *‸= *([^\W\d])(?= *[,|)].*=.*\()",
        "{0} is given the value {1} here. If the equation holds for every value, end it with "
        "`for all {1}` and the other values. `independent E of F in M` tests two events.",
    ),
    ("COMPARISON", r"‸[<>≤≥]", "A comparison is written as in A + B > 1.5."),
    (
        "OR",
        r"(?i)^(?:probability|independent|let)\b.*(?:‸.*[<>≤≥]|[<>≤≥].*‸)",
        "A comparison has numbers, variables and + - * / ^ on each side, as in 2*A + B > 1.5.",
    ),
    ("", r"(?i)\b[dm]‸-sep\w* ?\([^,]*[;|]", "Write it as d-sep(A; B | C), or A ⊥ B | C."),
    (
        "",
        rf"({_WORD})‸-({_WORD})|({_WORD})-‸({_WORD})",
        '{0}-{1} has two readings: the edge {0} -- {1}, or one name. Write "{0}-{1}" for the name.',
    ),
    (
        "",
        rf"(?i)\b(d[_-]?‸?-?sep\w*|m?sep\w*|ind\w*|ci)\s*‸?\({_SET},{_SET},{_SET}\)",
        "{0}({1}, {2}, {3}) has two readings: {1} ⊥ {2} | {3} and {1} ⊥ {3} | {2}. "
        "Write the one that you mean.",
    ),
    (
        "_BAR",
        r"^P\([^()]*‸=[^()]*\) *\?? *(?:in .*)?$",
        "To ask for a number, start with `probability`.",
    ),
    ("COLON", r": *\d+,\d+\s*‸", "A number has a decimal point and no comma, as in 0.25."),
    ("COLON", r"(?:[{;]|^)[^:;]*‸[;}=]|^[^:]*‸$", "A row is written `0 1: 0.25`."),
    (
        "",
        r"^network\b.*‸=|^[Pp]\([^|]*‸=.*\) *= *[\d.]",
        "A network is written as in network N {{ P(A = 1) = 0.3; P(B = 1 | A = 0) = 0.2; … }}.",
    ),
    ("", r"(?i)^(?:p?dag|graph)\b[^{]*‸[=:]|‸= *(?:p?dag|graph) *\{", _GRAPH),
    (
        "",
        r"(?i)\b(?:expect|answer\b.*:) +(?:p?dag|graph)\b",
        "Write only the braces: {{ A -> B }}.",
    ),
    (
        "",
        r"(?i)\b(?:expect|answer\b[^{]*) *\{[\w ,]*‸: *[\d.]",
        "A table needs its variables, as in table (A, B) {{ 0 1: 0.25; … }}.",
    ),
    ("", r"(?i):\s*proof +‸", "The question gives the goal, so write only `proof {{ … }}`."),
    ("", r"(?i)\b(?:expect|answer\b.*:) +[^{]*‸(?:⊥|_\||\\perp)", "Statements go in braces here."),
    (
        "AND",
        r"(?i)(?:\bexpect|^answer\b.*:)[ ,\w]*[^\W\d]{3} ‸[^\W\d]",
        "Put commas between the words of an answer, as in `imap, not dmap`.",
    ),
    ("", r"(?i)^gaussian +\w+ *‸\{", "List the variables first: gaussian N (X, Y) {{ Y = 2*X }}."),
    ("_DEFINED_AS", r"\w *(?:‸[~∼]|[~∼] *‸)", "Write X = noise(var=1), or Y = 2*X + noise(sd=3)."),
    (
        "_TOWARD",
        r"(?i)^adjust\b.*‸\w",
        "Write `adjust X -> Y in G`, or add `by {{A}}` to test a set.",
    ),
    (
        "TIMES_OVER",
        r"(?i)^(?!answer\b[^{]*$)[^=]*: *[\d./%]+ +‸[\d.]",
        "A row has one entry, as in `0 1: 0.25`. A contingency table needs one row for each cell.",
    ),
    ("TIMES_OVER", r"‸[²³]", "A power is written p^2."),
    ("TIMES_OVER", r"\bN‸\(", "Normal noise is written noise(var=1)."),
    ("TIMES_OVER", r"[\w)]\s*‸\(", "A product needs its *, as in p*(1-q); there are no functions."),
    ("TIMES_OVER", rf"({_WORD}|\))\s*‸({_WORD})", "A product needs its *, as in {0}*{1}."),
    ("", r"noise\([^=()]*‸", "Write noise(var=…) for a variance, or noise(sd=…)."),
    ("SIGN", r"(?:\w ‸6|⊥6‸)⊥", "A 6 before ⊥ is how a PDF copies its stroke. Write `not A ⊥ B`."),
    ("SIGN", r"(?i)^(?:prove|assume) +that +‸", "Leave out the word `that`."),
    ("SIGN", r"(?i)^(?:is|does) +‸", "A question is written `A ⊥ B | C?`."),
    ("SIGN", r"(?i)^(?:given|suppose) +‸", "An assumption starts with `assume`."),
    (
        "SIGN",
        r"[\w}](?:‸\(.*[|;]|\([^()]*,[^()]*\) *‸$)|<[^|<]*,[^|]*> *‸$",
        "The forms with brackets are I(A, C, B), I(A; B | C), <A | C | B> and P(A | B) = P(A).",
    ),
    ("", r"‸ *(?:⇏|\u0338|\\nRightarrow|\\not *\\(?:implies|Rightarrow))", _NON_IMPLICATION),
    ("", r"‸(?:%|//)", "A comment starts with #."),
    (
        "_CUP",
        rf"{_NAME}\s*‸:?=(?=[^,;|]*[^\W\d])\s*-?(?:[(\w.']+{_OPERATOR}|\d[^\W\d])",
        "A claim cannot hold arithmetic. Write {0} = f(…) with the variables that {0} depends on, "
        "as in Z = f(X, Y), which allows every function. A `table` or a `gaussian` can fix one.",
    ),
    (
        "SIGN",
        rf"(?i)(?:^|\b(?:prove|assume|holds|if|and|then) +){_NAME} *‸= *((?-i:[A-Z])[\w']*)"
        r"(?= *$| +(?:and|then|in)\b| *[⇒;])",
        "If {0} and {1} are variables, write {0} = f({1}) and {1} = g({0}). If {1} is a value, "
        "use `let Q = T given {0} = {1}`.",
    ),
    (
        "SIGN",
        r"[\w')] *‸(?:[+*·/] *[\w(]|xor |⊕)",
        "A statement cannot hold arithmetic. Assume U = f(X, Y) and write U, or write h(X, Y).",
    ),
    (
        "AND",
        r"= *\w+\([^()|]*\) *‸[-+*·/^]",
        "A function is written U = f(X, Y), with all of its arguments and no arithmetic.",
    ),
    (
        "_CUP",
        rf"{_NAME}\s*‸(=|≠|!=)\s*(-?{_WORD})",
        "{0} is given the value {2} here, but a statement is about all values of its variables, "
        "and dropping the value would assume more. To fix one, use `let Q = T given {0} {1} {2}`.",
    ),
    (
        "_CUP",
        r"‸(?:∖|\\(?:small)?setminus|\\backslash|-\s)|\\ ‸|\w‸\\\{",
        "A difference of sets cannot be read. List the names that remain.",
    ),
    (
        "",
        r"(?:‸,? *(?:…|\.\.\.|\\[lc]?dots)|(?:…|\.\.\.|dots),? *‸)",
        "A range needs both of its ends, as in x_1, …, x_3.",
    ),
    ("", r"‸\s*~", "~ has two readings, a LaTeX space and a negation. Write a space, or `not`."),
    ("IFF", r"‸(?:or\b|∨|\\lor|\\vee)", "`and` cannot be mixed with `or`."),
    (
        "IFF",
        r"(?:\bor\b|∨|\\lor|\\vee).*‸(?:and\b|∧|\\?&|\\land)",
        "`or` cannot be mixed with `and`.",
    ),
    ("SIGN", r"(?i)‸(?:is |are )?(?:conditionally )?indep", "Write it as A ⊥ B | C."),
    ("SIGN", r"\) *‸(?:∈|\\in\b)", "Write (A, C, B) ∈ I, or (A, C, B) ∈ I(M) for a model M."),
    ("", r"(?i)^(?:p?dag|graph)\b.*‸(?:=>|⇒|>)", "An arc is written A -> B."),
    ("", r"(?:[{;]|^)[^{;]*, *[\w']+ *‸(?:->|--|<-|\[)", "Put the set in braces: {{A, B}} -> C."),
    ("", r"(?i)\blatent ‸\w|‸\(latent\)", "A latent node is written `U [latent]`."),
    ("ARROW", r"‸[-–—]\S|\S‸[-–—] ", "An edge is written A -- B, or A - B with both spaces."),
    (
        "AND",
        r"(?:⊥|\\perp)[^,|⊥]*‸(?:⊥|\\perp)",
        "Put `and` between two statements. Mutual independence is P(A, B, C) = P(A) P(B) P(C).",
    ),
    ("AND", r"(?:[⊥|]|\\perp).*‸(?:⊥|⟂|⫫|_\||\\perp)", "Put `and` or `;` between two statements."),
    (
        "",
        r"(⇒|=>|⟹|→|->|⇐|implies|⇔|iff).*‸(?:⇒|=>|⟹|→|->|⇐|\\implies|⇔|iff\b)",
        "Put brackets around one implication of the two.",
    ),
    ("", r"(?i)^prove\b.*‸in\s", "`prove` is about the assumptions. For a model, use `holds`."),
    ("", r"(?i)‸expect\b", "Only a question can end in `expect`."),
    ("QMARK", r"\sin\s+\S+\s*‸$", "To ask about a model, write `holds S in M` or `S? in M`."),
    ("SIGN", r"^[^⊥(<⟨]*‸\|.*\|", "A separation goes in angle brackets: <A | C | B>."),
    ("SIGN", r"‸(?:->|→|--|<-)", "Links go in a graph, as in `dag G {{ A -> B }}`."),
    ("ARROW", r"(?:->|--|<-)[^,;]*,[^,;]*‸(?:[;}]|$)", "Write A -> {{B, C}}, or A -> B; C."),
    (
        "ARROW",
        r"(?:->|--|<-) *\w+ +‸\w",
        "Put a semicolon between links, and quotes round a name that holds a space.",
    ),
    ("FILE", r"‸", "A file name goes in double quotes, at the end of the command."),
    (
        "_CUP",
        r"‸\\(?:math(?!rel|bin|op)[a-z]+|bm|alpha|beta|theta)\b",
        "Put a comma between names.",
    ),
    ("", r"‸(\\(?!perp|mid|cup|not)[a-zA-Z]+)", "The LaTeX command {0} has no meaning here."),
    (
        "",
        r"(?i)^find\b[ a-z]*‸(?:[idp]-map|perfect|dag|graph|undirected|$)",
        "A search is written as in `find minimal imap dag for M`.",
    ),
    ("FOR", r"(?i)‸in\s", "This command names its model with `for`."),
    ("", r"(?i)^closure +‸in\s", "For a model, use `independences in M`."),
    ("SIGN", r"(?:∧|&|\band\b)[^⊥]*‸", "`and` joins statements. Between names, write a comma."),
    ("_EMPTY", r"\|[^|]*‸(?:¬|\\neg)", "A condition holds variables, not their values."),
]


def find_error_hint(marked_line: str, expected: frozenset[str]) -> str:
    """Return the hint for `marked_line`, in which ‸ marks the error position, or ""."""
    for terminal, pattern, template in _HINT_RULES:
        if (not terminal or terminal in expected) and (match := re.search(pattern, marked_line)):
            return template.format(*(part.strip() for part in match.groups() if part))
    return ""
