"""How a formula behaves near an end of its range: expansions with rigorous remainders."""
