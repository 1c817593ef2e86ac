"""The whole shape of a function of theta, so that no peak and no part of a level set can be missed."""
