/** The command-line shell. It reaches a warehouse only through the driver's public API, as any other client does. */
package dev.skiff.shell;
