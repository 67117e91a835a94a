#!/bin/bash
# A program gives the same result however it is saved, wrapped or pasted.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

printf 'ctx = ibv_open_device()\nibv_alloc_pd(ctx) -> EBUSY\n' >finding.vf
verbsfuzz show --binary "$root/corpus/mr/retry.vf" >quiet

# gives PROGRAMS INPUT: of which one has the finding.
gives() {
	exits 1 verbsfuzz run --json "$2"
	json ".programs == $1 and .bad_inputs == 0"
	json '[.results[].findings[].title] == ["results: not the stated result in ibv_alloc_pd"]'
}

cp finding.vf notes.txt
cp finding.vf crash-1
sed 's/$/\r/' finding.vf | iconv -t UTF-16 >wide.txt
for input in notes.txt crash-1 wide.txt; do
	gives 1 $input
done
gives 1 - <finding.vf
printf '\033[32m# A comment in colour\033[0m\n' | cat - finding.vf >coloured
exits 2 verbsfuzz run coloured
has stderr coloured:1:1

# What `run` prints of it, whole or without its first call
verbsfuzz run finding.vf >listing || true
gives 1 listing
grep -v ibv_open_device listing >part
exits 2 verbsfuzz run part
has stderr "lacks call 1"

mkdir -p corpus/deeper
cp quiet finding.vf corpus/deeper
tar -czf corpus.tar.gz corpus
tar -cJf download corpus
cmake -E tar cf corpus.zip --format=zip corpus
cmake -E tar cf artifact.zip --format=zip corpus.tar.gz
for input in corpus.tar.gz download corpus.zip artifact.zip; do
	gives 2 $input
done
gives 2 - <corpus.tar.gz
exits 1 verbsfuzz run corpus.zip
has stdout "corpus.zip:corpus/deeper/finding.vf:2:"
for archive in corpus.zip corpus.tar.gz; do
	head -c 100 $archive >cut-$archive
	exits 2 verbsfuzz run cut-$archive
	has stderr cut-$archive
done

# A finding's folder is one program, though it has two forms and a description.
mkdir folder
cp finding.vf folder/program.vf
cp quiet folder/input.bin
echo '{"format": 1}' >folder/finding.json
cmake -E tar cf folder.zip --format=zip folder
gives 1 folder
gives 1 folder.zip
