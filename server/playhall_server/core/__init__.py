"""The hall and its rules of the house. It is synchronous: a request goes in, and mail comes out."""
