/** The few file operations that the table format needs, with the guarantees that commits rest on. */
package dev.skiff.storage.fs;
