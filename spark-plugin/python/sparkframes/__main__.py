"""``python -m sparkframes`` is the ``spark-frames`` command."""

from sparkframes._command import main

main()
