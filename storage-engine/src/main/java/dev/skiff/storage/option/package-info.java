/**
 * Paimon's table options, each declared once: its names, type and default, when it may change, and what Skiff does with
 * it. The gate, the checks of values and hints, and {@code docs/options.md} all come from these declarations.
 */
package dev.skiff.storage.option;
