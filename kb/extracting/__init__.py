"""Archives to shards of Parquet or N-Quads, with no store.

sources.py   turns what the user names into the sources, each of which gets a shard
runner.py    the command's part: hands the sources to the workers, and adds up their reports
job.py       a worker's part: reads one source, and writes its shard
pages.py     what it exchanges with a second process, which a bad page may take down
describing.py  that process: parses and mines a batch of captures
shard.py     a shard's files, which appear only when whole
"""
