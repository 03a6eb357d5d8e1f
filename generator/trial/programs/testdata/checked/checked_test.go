package checked

// Were the checks of this entry to import the source, this would be a cycle.
import _ "example.com/trial/checked/gen/halve"
