/** Times the built jar beside a peer on the same files. Nothing here runs as a test; docs/performance.md has the command. */
package dev.skiff.tck.benchmark;
