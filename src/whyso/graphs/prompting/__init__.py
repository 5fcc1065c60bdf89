"""What the methods that prompt a model share: prompt files, reading replies, and asking again."""
