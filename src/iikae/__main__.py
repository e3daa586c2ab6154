from iikae.cli import main

main()
