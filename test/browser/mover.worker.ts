import { receiveBodies } from 'volumetric-audio/worker';

// Drives a car off to the right, a step at a time, and answers each message with its transport.
self.onmessage = ({ data }) => {
  const received = receiveBodies(data);
  let x = 2;
  setInterval(() => {
    x += 0.02;
    received.bodies.car.setTransform({ position: [x, 0, 0] });
  }, 10);
  self.onmessage = () => postMessage(received.transport);
  postMessage(received.transport);
};
