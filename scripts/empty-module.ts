// The build puts this in the place of a module that a dependency imports and never uses here.
export {};
