// Stands in for signal-exit, with which proper-lockfile would take over the signals of any program that imports orca.
// orca releases its own locks, and those of a killed process go stale.
module.exports = () => () => {}
