from tropelens.cli import main

main()
