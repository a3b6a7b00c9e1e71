from recallibrate.cli import main

main()
