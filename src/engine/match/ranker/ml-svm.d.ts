declare module 'ml-svm' {
  export default class SVM {
    constructor(options: {
      C: number;
      kernel: 'linear';
      whitening: boolean;
      maxPasses: number;
      maxIterations: number;
      tol: number;
      random: () => number;
    });
    train(features: number[][], labels: number[]): void;
    /** With a linear kernel: the weights and the bias of the separating plane. */
    toJSON(): { W: number[]; b: number };
  }
}
