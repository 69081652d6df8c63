"""What one size's boards say about the generator that dealt them. Start at `study.study_generator`."""
