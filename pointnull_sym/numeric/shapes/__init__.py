"""The whole shape of a function of one variable, so that no peak and no part of a level set can be missed.

parts    cuts it at its kinks, jumps and poles, with the help of `zeros`
pieces   cuts each part where it turns
signs    gives the intervals on which a condition holds
maxima   reads suprema off the pieces. Where the shape is not found, it falls back on `numeric.suprema`
"""
