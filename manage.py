#!/usr/bin/env python3
from assessment.cli import main

if __name__ == "__main__":
    main()
