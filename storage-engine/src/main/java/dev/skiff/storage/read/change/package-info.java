/** The changes between two states of a table. */
package dev.skiff.storage.read.change;
