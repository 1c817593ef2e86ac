from pointnull_sym.functions import FUNCTIONS, Function

__all__ = ["FUNCTIONS", "Function"]
