from hdarepro.cli import main

main()
