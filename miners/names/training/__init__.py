"""Makes the files of `miners/names/data` and the weights of the miner `places`. `__main__.py` has the steps."""
