"""Each conversation's turns, and what the manager says if asked. None is no reply."""

CONVERSATIONS = {
    "two-turns": (["Where are orders A-100 and Z-900?", "Move the first one to Leeds."], True),
    "denied": (["Move order B-200 to Derby."], False),
    "undecided": (["Move order C-300 to Bath."], None),
    "asked-by-code": (["Cancel order D-400."], True),
    "delegated": (["Keep item T-7 for me."], None),
    "searched": (["Is there a postal strike?"], None),
}
REASON = "It has left the warehouse."
