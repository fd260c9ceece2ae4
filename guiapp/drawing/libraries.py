"""What to tell a user whose system lacks Qt's libraries. This imports nothing, since Qt may not load."""

LIBRARY_ADVICE = (
    "On Debian or Ubuntu, run: sudo apt-get install libegl1 libgl1 libdbus-1-3 libfontconfig1 libglib2.0-0 "
    "libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0"
)
