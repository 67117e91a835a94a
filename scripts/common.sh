# shellcheck shell=bash
# What the scripts share: where things are, and how to get packages and sources from Debian.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$(realpath -m "${VERBSFUZZ_BUILD:-$root/build}")

say() {
	printf 'verbsfuzz: %s\n' "$*" >&2
}

# Exit status 3: a dependency is unavailable.
give_up() {
	say "$@"
	exit 3
}

# configured VARIABLE: its value in the build folder's CMake cache; nothing if there is none.
configured() {
	[[ ! -f $build/CMakeCache.txt ]] || sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"
}

# is_default_release TREE: whether it is of a release in which the known findings were found.
is_default_release() {
	grep -qsE "PACKAGE_VERSION \"65.0\"|version : '2.4.124'" "$1"/{CMakeLists.txt,meson.build}
}

# install_packages PACKAGE...: installs those that are missing.
install_packages() {
	local missing=() as_root=() package

	if ! command -v dpkg-query >/dev/null; then
		say "this is not Debian; make sure that you have the equivalents of: $*"
		return
	fi
	for package; do
		[[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] ||
			missing+=("$package")
	done
	((${#missing[@]})) || return 0
	if ((EUID)); then
		command -v sudo >/dev/null ||
			give_up "there is no sudo; as root, run: apt-get install ${missing[*]}"
		as_root=(sudo)
	fi
	say "installing ${missing[*]}"
	"${as_root[@]}" apt-get update -qq >&2 || true
	"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
		apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null ||
		give_up "apt-get failed; please install these packages: ${missing[*]}"
}

# private_apt TYPE SUITE ARGUMENTS...: apt-get on one Debian suite, with lists of its own, so that
# the system's set-up is untouched. It uses the machine's own mirror.
private_apt() {
	local state=$build/sources/apt-$1-$2 keyring=/usr/share/keyrings/debian-archive-keyring.gpg
	local options=(-qq -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=/dev/null
		-o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state/cache" -o "APT::Sandbox::User=$(id -un)"
		-o Acquire::Languages=none -o APT::Update::Error-Mode=any)
	local mirrors mirror

	# shellcheck disable=SC2016 # apt expands it
	mirrors=$(apt-get indextargets --no-release-info --format '$(REPO_URI)') || true
	mirror=${VERBSFUZZ_MIRROR:-$(grep -v security <<<"$mirrors" | grep -m1 debian)} || true
	[[ $mirror ]] || return 1
	if [[ $2 == *-security ]]; then
		[[ ${VERBSFUZZ_MIRROR-} ]] && mirrors=
		mirror=$(grep -m1 debian-security <<<"$mirrors" || echo "${mirror%/}-security")
	fi
	mkdir -p "$state/lists/partial" "$state/cache"
	echo "$1 [signed-by=$keyring] $mirror $2 main" >"$state/sources.list"
	apt-get "${options[@]}" update >&2 && apt-get "${options[@]}" "${@:3}" >&2
}

# get_source PACKAGE VERSION SUITE SHA256: unpacks Debian's source package, once, and prints where.
# If the suite has moved on from that version, it takes what the suite has.
get_source() {
	local tree=$build/sources/$1-$2 download tarballs

	if [[ ! -d $tree ]]; then
		command -v apt-get >/dev/null || return 1
		say "getting the source of $1 $2 from Debian"
		download=$tree.download
		rm -rf "$download"
		mkdir -p "$download/tree"
		(cd "$download" && private_apt deb-src "$3" source --tar-only --download-only "$1/$3") || return 1
		tarballs=("$download/$1"_*.orig.tar.[gx]z)
		if [[ ${tarballs[0]} != */"$1_$2".orig.* ]]; then
			say "Debian no longer offers $1 $2; taking ${tarballs[0]##*/}"
		elif ! sha256sum --check --status <<<"$4  ${tarballs[0]}"; then
			say "${tarballs[0]} does not have the expected SHA-256"
			return 1
		fi
		tar -xf "${tarballs[0]}" -C "$download/tree" --strip-components=1 --no-same-owner || return 1
		mv "$download/tree" "$tree"
		rm -rf "$download"
	fi
	echo "$tree"
}

# The rdma-core that is built by default.
default_rdma_core() {
	get_source rdma-core 65.0 sid f6ba3d8b2c4aa334c5c883c1ad0772de339011123cff4fb1db32ae7a443fb7ca
}

# The oldest that is tested.
oldest_rdma_core() {
	get_source rdma-core 56.1 trixie 63ce7f2baa7242c2dbc76375dac957c420187dd27f8c5e148efc07971ee522a8
}

default_libdrm() {
	get_source libdrm 2.4.124 trixie ac36293f61ca4aafaf4b16a2a7afff312aa4f5c37c9fbd797de9e3c0863ca379
}
