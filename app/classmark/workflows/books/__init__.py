"""One book at a time: typing it in, and looking it up in other catalogues."""
