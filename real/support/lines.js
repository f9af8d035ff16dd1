/** Something measured of the model. It cannot fail the script. */
export const figure = (what, shown) => ({ what, shown });

/** Something that proofrun promises, whatever the model does. */
export const check = (what, shown, holds) => ({ what, shown, holds });
