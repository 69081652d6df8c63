"""Turn readings into verdicts, a conclusion and statistics: pure, with no I/O."""
