"""Dice notation: `grammar` parses it, `roller` rolls it and `odds` computes its chances."""
