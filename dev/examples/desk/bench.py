from desk import graph

from benchcol_langgraph import entry

run_turn = entry(graph)
