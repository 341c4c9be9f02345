/** What a schema must satisfy to be created, and the gate that refuses the features which Skiff lacks. */
package dev.skiff.storage.schema.rules;
