"""What is asked and answered: questions, jobs and their plans. Private, and free of Redis."""
