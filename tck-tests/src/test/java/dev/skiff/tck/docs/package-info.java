/** Runs the examples of the README and the docs on the built jar. */
package dev.skiff.tck.docs;
