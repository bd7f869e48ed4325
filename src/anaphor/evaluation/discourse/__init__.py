"""What depends on context: the gender of pronouns, register, terms, and what MuDA tags."""
