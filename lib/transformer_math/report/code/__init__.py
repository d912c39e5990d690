"""`--check-code`: handed-in code is put to the course's checker again, in confinement."""
