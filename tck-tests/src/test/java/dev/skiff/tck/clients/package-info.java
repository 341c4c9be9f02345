/** Real client libraries on the built jar, and replays of the calls of the tools that cannot be run in a test. */
package dev.skiff.tck.clients;
