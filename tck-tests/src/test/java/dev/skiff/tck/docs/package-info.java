/** Checks the README and the docs: their links, and their examples on the built jar. */
package dev.skiff.tck.docs;
